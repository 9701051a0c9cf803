function [a, b] = bisection(f, a, b, steps)
  for step = 1:steps
    middle = (a + b) / 2;
    if (f(middle) > 0) == (f(a) > 0)
      a = middle;
    else
      b = middle;
    end
  end
end
