% One script that defines all four functions, with the gradient as a row.
1;

function g = sigmoid(z)
  g = (1 + tanh(z / 2)) / 2;
end

function [J, grad] = costFunction(theta, X, y)
  h = sigmoid(X * theta);
  J = -mean(log(y .* h + (1 - y) .* (1 - h)));
  grad = (h - y)' * X / numel(y);
end

function p = predict(theta, X)
  p = X * theta >= 0;
end

function all_theta = oneVsAll(X, y, num_labels, lambda)
  X = [ones(rows(X), 1), X];
  for k = 1:num_labels
    objective = @(theta) withPenalty(theta, X, y == k, lambda / rows(X));
    all_theta(k, :) = fminunc(objective, zeros(columns(X), 1), optimset('GradObj', 'on'));
  end
end

function [J, grad] = withPenalty(theta, X, y, strength)
  [J, grad] = costFunction(theta, X, y);
  theta(1) = 0;
  J += strength / 2 * sumsq(theta);
  grad = grad' + strength * theta;
end
