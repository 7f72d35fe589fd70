//! The named choices that describe a noise.

/// Declares an enum with its list and its names.
macro_rules! choice {
    (
        $(#[$doc:meta])*
        $type:ident { $($(#[$variant_doc:meta])* $variant:ident = $name:literal,)+ }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub enum $type {
            $($(#[$variant_doc])* $variant,)+
        }

        impl $type {
            /// Every choice, in a permanent order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Their names, in the same order.
            pub const NAMES: &[&str] = &[$($name),+];

            /// The name used in presets and on the command line.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}
pub(crate) use choice;

choice! {
    /// What lies at the lattice points, and how it spreads between them.
    Kind {
        /// A random height at each point, blended by the [`Curve`].
        #[default]
        Value = "value",
        /// A slope in any direction at each point, blended by the [`Curve`].
        Gradient = "gradient",
        /// A slope from a small fixed set at each point, blended by the [`Curve`].
        Perlin = "perlin",
        /// Round wavelets on a lattice of triangles or tetrahedra.
        Simplex = "simplex",
        /// Wider wavelets that overlap more, for a smoother field than `Simplex`.
        OpenSimplex = "opensimplex",
        /// The distance to the nearest of scattered points, one in each cell.
        Worley = "worley",
        /// The distance to the second nearest point.
        Worley2 = "worley2",
        /// The second nearest distance less the nearest: lowest on the borders between points.
        WorleyEdge = "worley-edge",
        /// An unrelated uniform value at every distinct position.
        White = "white",
    }
}

choice! {
    /// The blend between lattice points of value, gradient and Perlin noise.
    Curve {
        /// No blend: each cell is one step, or one ramp through its center.
        Hold = "hold",
        /// t
        Linear = "linear",
        /// 3t² − 2t³
        Cubic = "cubic",
        /// 6t⁵ − 15t⁴ + 10t³
        #[default]
        Quintic = "quintic",
    }
}

choice! {
    /// How each octave n is folded before the octaves are summed.
    Fractal {
        /// n
        #[default]
        Fbm = "fbm",
        /// 1 − 2|n|: sharp crests.
        Ridged = "ridged",
        /// 2|n| − 1: sharp valleys.
        Billow = "billow",
    }
}
