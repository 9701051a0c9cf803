function H = hessian(theta, X)
  % The second derivatives of the logistic cost J at theta.
  slopes = sigmoidGradient(X * theta);
  H = X' * (slopes .* X) / size(X, 1);
end
