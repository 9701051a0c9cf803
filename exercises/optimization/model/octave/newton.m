function theta = newton(X, y, theta, num_iters)
  % Take num_iters Newton steps on the logistic cost.
  for i = 1:num_iters
    grad = X' * (sigmoid(X * theta) - y) / size(X, 1);
    theta = theta - hessian(theta, X) \ grad;
  end
end
