! A rod's temperatures by Jacobi's method, through a scratch file.
program heat
  implicit none
  integer, parameter :: n = 2000
  real(8), allocatable :: now(:), next(:)
  real(8) :: change
  integer :: i, step, unit

  allocate (now(0:n + 1), next(0:n + 1))
  now = [(real(mod(i * 37, 101), 8), i = 0, n + 1)]
  next = now
  do step = 1, 5
    change = 0
    !$omp parallel do reduction(max: change)
    do i = 1, n
      next(i) = (now(i - 1) + 2 * now(i) + now(i + 1)) / 4
      change = max(change, abs(next(i) - now(i)))
    end do
    now = next
  end do
  open (newunit=unit, status='scratch', form='unformatted')
  write (unit) now
  rewind (unit)
  read (unit) next
  close (unit)
  print '(a, f12.6, es16.8)', 'change and sum', change, sum(next)
end program
