function x = findRoot(f, a, b)
  [a, b] = bisection(f, a, b, 50);
  x = (a + b) / 2;
end
