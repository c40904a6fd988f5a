! Each subroutine named "whole_..." must be one SCoP whose new code runs. foreign.c calls them.
! arrays.ll is from: flang-22 -O1 -S -emit-llvm arrays.f90
subroutine whole_product(n, m, p, a, b, c)
  integer, intent(in) :: n, m, p
  real(8), intent(in) :: a(n, p), b(p, m)
  real(8), intent(out) :: c(n, m)
  integer :: i, j, k
  do j = 1, m
    do i = 1, n
      c(i, j) = 0
      do k = 1, p
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine

subroutine whole_leading(n, a, lda, b, ldb, c, ldc)
  integer :: n, lda, ldb, ldc, i, j, k
  real(8) :: a(lda, *), b(ldb, *), c(ldc, *), temp
  do j = 1, n
    do k = n, 1, -1
      temp = b(k, j)
      do i = 1, k
        c(i, j) = c(i, j) + temp * a(i, k)
      end do
    end do
  end do
end subroutine

subroutine whole_stencil(steps, n, m, a, b)
  integer, intent(in) :: steps, n, m
  real(8), intent(inout) :: a(n, m), b(n, m)
  integer :: t, i, j
  do t = 1, steps
    do j = 2, m - 1
      do i = 2, n - 1
        b(i, j) = 0.2d0 * (a(i, j) + a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1))
      end do
    end do
    do j = 2, m - 1
      do i = 2, n - 1
        a(i, j) = b(i, j)
      end do
    end do
  end do
end subroutine

subroutine whole_sections(n, a, b)
  integer, intent(in) :: n
  real(8), intent(in) :: a(0:n + 1, 0:n + 1)
  real(8), intent(out) :: b(n, n)
  b = a(0:n - 1, 1:n) + a(2:n + 1, 1:n) + a(1:n, 0:n - 1) + a(1:n, 2:n + 1)
end subroutine
