function [theta, J_history] = gradientDescentReg(X, y, theta, alpha, lambda, num_iters)
  % Take num_iters steps down the regularised logistic cost, from theta.
  J_history = zeros(num_iters, 1);
  [~, grad] = costFunctionReg(theta, X, y, lambda);
  for i = 1:num_iters
    theta = theta - alpha * grad(:);
    [J_history(i), grad] = costFunctionReg(theta, X, y, lambda);
  end
end
