function g = sigmoid(z)
  % Supplied with the exercise. This copy earns no points.
  % The logistic function of each element of z.
  g = 1 ./ (1 + exp(-z));
end
