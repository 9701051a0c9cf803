function theta = stochasticGradientAscent(X, y, theta, alpha, num_epochs)
  % Climb the log-likelihood one example at a time.
  for epoch = 1:num_epochs
    for i = 1:size(X, 1)
      x = X(i, :)';
      theta = theta + alpha * (y(i) - sigmoid(theta' * x)) * x;
    end
  end
end
