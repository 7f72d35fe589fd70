name: Prepare
description: Installs what a download is built with, and the certificate that signs it if there is one

inputs:
  certificate:
    description: A PKCS 12 file in Base64, or nothing
  password:
    description: That file's password
  notary:
    description: An Apple ID, its team and an app-specific password, with spaces between them

runs:
  using: composite
  steps:
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --default-toolchain "$RUST"
        echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
    - if: runner.os == 'macOS'
      shell: bash
      run: rustup default "$RUST" && rustup target add aarch64-apple-darwin x86_64-apple-darwin
    - if: runner.os == 'Windows'
      shell: pwsh
      run: |
        rustup default $env:RUST
        choco install nsis --yes --no-progress
        Add-Content $env:GITHUB_PATH "${env:ProgramFiles(x86)}\NSIS"

    - if: runner.os == 'macOS' && inputs.certificate != ''
      shell: bash
      env:
        CERTIFICATE: ${{ inputs.certificate }}
        PASSWORD: ${{ inputs.password }}
        NOTARY: ${{ inputs.notary }}
      run: |
        keychain="$RUNNER_TEMP/signing.keychain-db"
        base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/signing.p12"
        security create-keychain -p "$PASSWORD" "$keychain"
        security set-keychain-settings "$keychain"
        security unlock-keychain -p "$PASSWORD" "$keychain"
        security import "$RUNNER_TEMP/signing.p12" -P "$PASSWORD" -A -k "$keychain"
        security set-key-partition-list -S apple-tool:,apple: -k "$PASSWORD" "$keychain" > /dev/null
        security list-keychains -d user -s "$keychain"
        security default-keychain -s "$keychain"
        echo "SOUGH_MACOS_IDENTITY=Developer ID Application" >> "$GITHUB_ENV"
        echo "SOUGH_MACOS_INSTALLER_IDENTITY=Developer ID Installer" >> "$GITHUB_ENV"
        if [ -n "$NOTARY" ]; then
          read -r id team password <<< "$NOTARY"
          xcrun notarytool store-credentials sough --apple-id "$id" --team-id "$team" --password "$password"
          echo "SOUGH_NOTARY_PROFILE=sough" >> "$GITHUB_ENV"
        fi
    - if: runner.os == 'Windows' && inputs.certificate != ''
      shell: pwsh
      env:
        CERTIFICATE: ${{ inputs.certificate }}
        PASSWORD: ${{ inputs.password }}
      run: |
        $file = "$env:RUNNER_TEMP\signing.pfx"
        [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
        $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
        $own = Import-PfxCertificate $file Cert:\CurrentUser\My -Password $password | Where-Object HasPrivateKey
        Add-Content $env:GITHUB_ENV "SOUGH_WINDOWS_CERTIFICATE=$($own.Thumbprint)"
        Add-Content $env:GITHUB_PATH (Resolve-Path "${env:ProgramFiles(x86)}\Windows Kits\10\bin\10.*\x64")[-1].Path
