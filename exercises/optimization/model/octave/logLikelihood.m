function ll = logLikelihood(theta, X, y)
  % The log-likelihood of theta: one number for all the examples.
  h = sigmoid(X * theta);
  ll = sum(log(y .* h + (1 - y) .* (1 - h)));
end
