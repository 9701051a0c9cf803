function area = simpsonRule(f, a, b, n)
  y = f(linspace(a, b, n + 1));
  area = (b - a) / n * sum(y(1:2:end - 2) + 4 * y(2:2:end) + y(3:2:end)) / 3;
end
