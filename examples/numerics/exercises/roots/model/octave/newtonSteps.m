function x = newtonSteps(f, df, x0, steps)
  x = x0;
  for step = 1:steps
    x = x - f(x) / df(x);
  end
end
