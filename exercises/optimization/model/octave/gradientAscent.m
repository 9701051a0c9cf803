function theta = gradientAscent(X, y, theta, alpha, num_iters)
  % Take num_iters steps up the log-likelihood, from theta.
  for i = 1:num_iters
    theta = theta + alpha * X' * (y - sigmoid(X * theta));
  end
end
