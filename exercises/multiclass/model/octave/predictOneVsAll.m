function p = predictOneVsAll(all_theta, X)
  % The most likely class, from 1 to K, of each row of X.
  scores = [ones(size(X, 1), 1), X] * all_theta';
  [~, p] = max(scores, [], 2);
end
