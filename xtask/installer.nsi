; The installer for Windows. src/installers.rs defines VERSION, SOURCE, REMOVALS and INSTALLER.

!include MUI2.nsh
!define REGISTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sough"

Unicode true
ManifestDPIAware true
RequestExecutionLevel admin
Name "Sough ${VERSION}"
OutFile "${INSTALLER}"
InstallDir "$PROGRAMFILES64\Sough"

!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; For all users, so that $APPDATA is ProgramData.
!macro ForAllUsers
  SetShellVarContext all
  SetRegView 64
!macroend

Function .onInit
  !insertmacro ForAllUsers
FunctionEnd

Function un.onInit
  !insertmacro ForAllUsers
FunctionEnd

Section "The VST3 plugins and their presets"
  SetOutPath "$COMMONFILES64\VST3\Sough.vst3"
  File /r "${SOURCE}\Sough.vst3\*"
  SetOutPath "$APPDATA\VST3 Presets"
  File /r "${SOURCE}\vst3-presets\*"
SectionEnd

Section "The CLAP plugins"
  SetOutPath "$COMMONFILES64\CLAP"
  File "${SOURCE}\Sough.clap"
SectionEnd

Section "The app, the command and the manual"
  SectionIn RO
  SetOutPath "$INSTDIR"
  File /r /x Sough.vst3 /x Sough.clap /x vst3-presets "${SOURCE}\*"
  CreateShortcut "$SMPROGRAMS\Sough.lnk" "$INSTDIR\sough-app.exe"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  WriteRegStr HKLM "${REGISTRY}" DisplayName "Sough"
  WriteRegStr HKLM "${REGISTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKLM "${REGISTRY}" Publisher "Sough"
  WriteRegStr HKLM "${REGISTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

Section Uninstall
  !include "${REMOVALS}"
  Delete "$SMPROGRAMS\Sough.lnk"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKLM "${REGISTRY}"
SectionEnd
