// Each function named "whole_..." must be one SCoP whose new code runs.
#![no_std]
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
pub fn whole_rows(n: usize, a: &[f64], x: &[f64], y: &mut [f64]) {
    for i in 0..n {
        let row = &a[i * n..(i + 1) * n];
        y[i] = row.iter().zip(x).map(|(p, q)| p * q).sum();
    }
}

extern "C" {
    fn printf(format: *const u8, ...) -> i32;
}

#[inline(never)]
fn show(cells: &[f64]) {
    unsafe { printf(b"%a\n\0".as_ptr(), cells.iter().fold(0.0, |sum, x| sum * 0.999 + x)) };
}

#[no_mangle]
pub extern "C" fn main() -> i32 {
    const N: usize = 37;
    let mut a: [f64; N * N] = core::array::from_fn(|i| (i * 7 % 31) as f64 / 9.0);
    let mut b: [f64; N * N] = core::array::from_fn(|i| (i * 5 % 29) as f64 / 7.0);
    let mut c = [0.0; N * N];
    whole_product(N, N - 2, N - 5, &a, &b, &mut c);
    show(&c);
    whole_sum(N, &a, &b, &mut c);
    show(&c);
    whole_stencil(4, N, &mut a, &mut b);
    show(&a);
    whole_line(4, &mut a, &mut b);
    show(&a);
    whole_rows(N, &a, &b, &mut c);
    show(&c);
    0
}
