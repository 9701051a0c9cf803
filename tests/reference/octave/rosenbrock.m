function [J, grad] = rosenbrock(x)
  a = x(1:end - 1);
  b = x(2:end);
  J = sum(100 * (b - a .^ 2) .^ 2 + (1 - a) .^ 2);
  grad = [-400 * a .* (b - a .^ 2) - 2 * (1 - a); 0] + [0; 200 * (b - a .^ 2)];
end
