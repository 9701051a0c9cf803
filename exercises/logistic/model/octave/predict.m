function p = predict(theta, X)
  % 1 where h is at least 0.5, and 0 elsewhere.
  p = double(sigmoid(X * theta) >= 0.5);
end
