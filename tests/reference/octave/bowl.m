function [J, grad] = bowl(x, gradient_sign = 1)
  J = sum((x(:) - 5) .^ 2);
  grad = gradient_sign * 2 * (x - 5);
end
