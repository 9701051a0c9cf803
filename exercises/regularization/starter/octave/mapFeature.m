function out = mapFeature(X1, X2)
  % Every product of powers of X1 and X2 up to degree 6, in the handout's order.
  %
  % X1 and X2 are m x 1, and out is m x 28.

  out = zeros(numel(X1), 28);

  % Your code goes here.

end
