//! FastNoise2, loaded as a shared library and called through its C interface.

#![allow(unsafe_code, reason = "it calls a C library")]

use std::ffi::{CStr, OsStr, c_char, c_int, c_uint, c_void};
use std::ptr::null_mut;

use libloading::Library;

type Handle = *mut c_void;

/// Calls the library's function of this name, which must have these types.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $type:ty),*) $(-> $result:ty)?) => {{
        let name = stringify!($name);
        let function = unsafe { $library.get::<extern "C" fn($($type),*) $(-> $result)?>(name.as_bytes()) };
        function.expect(name)($($value),*)
    }};
}

pub struct FastNoise2 {
    library: Library,
    /// The highest instruction set that it may use, as a mask of its own.
    cap: c_uint,
}

/// A generator with one cell to a unit of position. It lives until the program ends.
pub struct Node<'a> {
    library: &'a Library,
    handle: Handle,
}

impl FastNoise2 {
    /// `simd` is a value of `SOUGH_SIMD`.
    pub fn load(path: &OsStr, simd: &str) -> Self {
        let library = unsafe { Library::new(path) }.expect("FastNoise2 as a shared library");
        let cap = match simd {
            "sse2" => 0xe,
            "sse" => 0xfe,
            "avx2" => 0x3fe,
            _ => c_uint::MAX,
        };
        Self { library, cap }
    }

    /// The generator of this name, summed as fBm if it has several octaves.
    pub fn node(&self, name: &str, octaves: u8) -> Node<'_> {
        let (library, source) = (&self.library, self.create(name));
        let scale = self.variable(source, "Feature Scale");
        assert!(
            call!(library, fnSetVariableFloat(source => Handle, scale => c_int, 1.0 => f32) -> bool)
        );
        if octaves == 1 {
            return Node { library, handle: source };
        }
        let handle = self.create("FractalFBm");
        let (count, octaves) = (self.variable(handle, "Octaves"), octaves.into());
        assert!(
            call!(library, fnSetNodeLookup(handle => Handle, 0 => c_int, source => Handle) -> bool)
        );
        assert!(
            call!(library, fnSetVariableIntEnum(handle => Handle, count => c_int, octaves => c_int) -> bool)
        );
        Node { library, handle }
    }

    fn create(&self, name: &str) -> Handle {
        let count = call!(self.library, fnGetMetadataCount() -> c_int);
        let name_of = |id| call!(self.library, fnGetMetadataName(id => c_int) -> *const c_char);
        let id = find(name, count, name_of);
        call!(self.library, fnNewFromMetadata(id => c_int, self.cap => c_uint) -> Handle)
    }

    fn variable(&self, node: Handle, name: &str) -> c_int {
        let id = call!(self.library, fnGetMetadataID(node => Handle) -> c_int);
        let count = call!(self.library, fnGetMetadataVariableCount(id => c_int) -> c_int);
        find(
            name,
            count,
            |index| call!(self.library, fnGetMetadataVariableName(id => c_int, index => c_int) -> *const c_char),
        )
    }
}

fn find(name: &str, count: c_int, name_of: impl Fn(c_int) -> *const c_char) -> c_int {
    let matches = |&index: &c_int| unsafe { CStr::from_ptr(name_of(index)) }.to_str() == Ok(name);
    (0..count).find(matches).unwrap_or_else(|| panic!("this FastNoise2 has no `{name}`"))
}

type Points = *const f32;
type Out = *mut f32;

/// Each of these looks its function up first, so that only the work is timed.
impl Node<'_> {
    /// Reads the points whose coordinates are in two or three `axes`, each as long as the output.
    pub fn scattered<'a>(&'a self, axes: &'a [Vec<f32>]) -> impl Fn(&mut [f32]) + 'a {
        type Plane = extern "C" fn(Handle, Out, c_int, Points, Points, f32, f32, c_int, Out);
        type Space =
            extern "C" fn(Handle, Out, c_int, Points, Points, Points, f32, f32, f32, c_int, Out);
        let plane = *unsafe { self.library.get::<Plane>(b"fnGenPositionArray2D") }.unwrap();
        let space = *unsafe { self.library.get::<Space>(b"fnGenPositionArray3D") }.unwrap();
        move |out| {
            assert!(axes.iter().all(|axis| axis.len() == out.len()));
            let (node, count, out) = (self.handle, out.len() as c_int, out.as_mut_ptr());
            let (xs, ys) = (axes[0].as_ptr(), axes[1].as_ptr());
            match axes.get(2) {
                None => plane(node, out, count, xs, ys, 0.0, 0.0, 1, null_mut()),
                Some(zs) => {
                    space(node, out, count, xs, ys, zs.as_ptr(), 0.0, 0.0, 0.0, 1, null_mut())
                }
            }
        }
    }

    /// Reads a square or a cube with `side` points along each edge.
    pub fn grid(&self, dimensions: usize, side: usize, step: f32) -> impl Fn(&mut [f32]) {
        type Plane = extern "C" fn(Handle, Out, f32, f32, c_int, c_int, f32, f32, c_int, Out);
        type Space = extern "C" fn(
            Handle,
            Out,
            f32,
            f32,
            f32,
            c_int,
            c_int,
            c_int,
            f32,
            f32,
            f32,
            c_int,
            Out,
        );
        let plane = *unsafe { self.library.get::<Plane>(b"fnGenUniformGrid2D") }.unwrap();
        let space = *unsafe { self.library.get::<Space>(b"fnGenUniformGrid3D") }.unwrap();
        move |out| {
            assert_eq!(out.len(), side.pow(dimensions as u32));
            let (node, n, out) = (self.handle, side as c_int, out.as_mut_ptr());
            match dimensions {
                2 => plane(node, out, 0.0, 0.0, n, n, step, step, 1, null_mut()),
                _ => space(node, out, 0.0, 0.0, 0.0, n, n, n, step, step, step, 1, null_mut()),
            }
        }
    }
}
