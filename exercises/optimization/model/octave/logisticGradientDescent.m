function [theta, J_history] = logisticGradientDescent(X, y, theta, alpha, num_iters)
  % Take num_iters steps down the logistic cost, from theta.
  m = size(X, 1);
  J_history = zeros(num_iters, 1);
  for i = 1:num_iters
    theta = theta - alpha * X' * (sigmoid(X * theta) - y) / m;
    J_history(i) = -logLikelihood(theta, X, y) / m;
  end
end
