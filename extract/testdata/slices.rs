// Each function named "whole_..." must be one SCoP whose new code runs. foreign.c calls them.
// slices.ll is from Rust 1.95, and slices.typed.ll from Rust 1.63:
//   rustc --emit=llvm-ir -Copt-level=2 -Cno-vectorize-loops -Cno-vectorize-slp \
//     -Cllvm-args=-unroll-threshold=0 -Cllvm-args=-unroll-runtime=false slices.rs
#![crate_type = "lib"]

#[no_mangle]
#[inline(never)]
pub fn whole_product(n: usize, m: usize, p: usize, a: &[f64], b: &[f64], c: &mut [f64]) {
    for i in 0..n {
        for j in 0..m {
            for k in 0..p {
                c[i * m + j] += a[i * p + k] * b[k * m + j];
            }
        }
    }
}

#[no_mangle]
#[inline(never)]
pub fn whole_sum(n: usize, a: &[f64], b: &[f64], c: &mut [f64]) {
    for i in 0..n {
        for j in 0..n {
            let mut sum = 0.0;
            for k in 0..n {
                sum += a[i * n + k] * b[k * n + j];
            }
            c[i * n + j] = sum;
        }
    }
}

#[no_mangle]
#[inline(never)]
pub fn whole_stencil(steps: usize, n: usize, a: &mut [f64], b: &mut [f64]) {
    for _ in 0..steps {
        for i in 1..n - 1 {
            for j in 1..n - 1 {
                b[i * n + j] = 0.25 * (a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1]);
            }
        }
        for i in 1..n - 1 {
            for j in 1..n - 1 {
                a[i * n + j] = b[i * n + j];
            }
        }
    }
}

#[no_mangle]
#[inline(never)]
pub fn whole_line(steps: usize, a: &mut [f64], b: &mut [f64]) {
    for _ in 0..steps {
        for i in 1..a.len() - 1 {
            b[i] = (a[i - 1] + a[i] + a[i + 1]) / 3.0;
        }
        for i in 1..a.len() - 1 {
            a[i] = (b[i - 1] + b[i] + b[i + 1]) / 3.0;
        }
    }
}

#[no_mangle]
#[inline(never)]
pub fn whole_inclusive(n: usize, a: &[f64], b: &mut [f64]) {
    for i in 1..=n {
        for j in 1..=n {
            b[i * (n + 2) + j] = a[(i - 1) * (n + 2) + j] + a[i * (n + 2) + j + 1];
        }
    }
}

#[no_mangle]
#[inline(never)]
pub fn whole_rows(n: usize, a: &[f64], x: &[f64], y: &mut [f64]) {
    for i in 0..n {
        let row = &a[i * n..(i + 1) * n];
        y[i] = row.iter().zip(x).map(|(p, q)| p * q).sum();
    }
}
