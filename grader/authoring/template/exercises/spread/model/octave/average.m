function mu = average(x)
  mu = sum(x) / numel(x);
end
