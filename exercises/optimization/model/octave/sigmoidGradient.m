function g = sigmoidGradient(z)
  % The slope of the sigmoid at each element of z.
  h = sigmoid(z);
  g = h .* (1 - h);
end
