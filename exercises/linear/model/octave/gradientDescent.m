function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
  % Take num_iters steps down the squared-error cost, from theta.
  J_history = zeros(num_iters, 1);
  for i = 1:num_iters
    theta = theta - alpha * X' * (X * theta - y) / size(X, 1);
    J_history(i) = computeCost(X, y, theta);
  end
end
