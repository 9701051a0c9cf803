function area = trapezoidRule(f, a, b, n)
  y = f(linspace(a, b, n + 1));
  area = (b - a) / n * sum(y(1:end - 1) + y(2:end)) / 2;
end
