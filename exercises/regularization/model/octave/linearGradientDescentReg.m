function [theta, J_history] = linearGradientDescentReg(X, y, theta, alpha, lambda, num_iters)
  % Take num_iters steps down the regularised squared-error cost, from theta.
  J_history = zeros(num_iters, 1);
  [~, grad] = linearRegCostFunction(X, y, theta, lambda);
  for i = 1:num_iters
    theta = theta - alpha * grad(:);
    [J_history(i), grad] = linearRegCostFunction(X, y, theta, lambda);
  end
end
