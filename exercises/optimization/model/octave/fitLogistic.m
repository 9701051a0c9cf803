function theta = fitLogistic(X, y)
  % The weights that minimise the logistic cost, found by fminunc.
  options = optimset('GradObj', 'on', 'MaxIter', 400);
  theta = fminunc(@(t) cost(t, X, y), zeros(size(X, 2), 1), options);
end

function [J, grad] = cost(theta, X, y)
  m = size(X, 1);
  J = -logLikelihood(theta, X, y) / m;
  grad = X' * (sigmoid(X * theta) - y) / m;
end
