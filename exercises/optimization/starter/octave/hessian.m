function H = hessian(theta, X)
  % The second derivatives of the logistic cost J at theta.
  %
  % theta is n x 1, X is m x n with the ones column, and H is n x n.

  H = zeros(numel(theta));

  % Your code goes here.

end
