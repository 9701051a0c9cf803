function [x, costs, i] = fmincg(f, x, options)
  % FMINCG  Minimise a smooth cost whose gradient is known.
  %
  %   [x, costs, i] = fmincg(f, x0)
  %   [x, costs, i] = fmincg(f, x0, optimset('MaxIter', 50))
  %
  % f is a function handle or name, and [J, grad] = f(x). x has the shape of x0.
  % i is the number of iterations: MaxIter (100 if not set), or fewer once x has
  % converged or no step lowers the cost. costs is a column with the cost after
  % each iteration; if there was none, it is the cost at x0. Nothing is printed.
  %
  % The method is limited-memory BFGS with a Wolfe line search. Octave is slow per
  % statement, so the loop is written in few of them and calls no helpers.

  max_iter = 100;
  if nargin > 2 && isfield(options, 'MaxIter') && ~isempty(options.MaxIter)
    max_iter = options.MaxIter;
    if ischar(max_iter)
      max_iter = str2double(max_iter);
    end
    if ~(max_iter >= 0)
      error('fmincg: MaxIter must be a number, 0 or more.');
    end
  end
  if ischar(f)
    f = str2func(f);
  end
  shape = size(x);
  x = x(:);
  n = numel(x);
  if shape(1) ~= n
    f = @(column) f(reshape(column, shape));
  end

  [J, g] = f(x);
  if numel(J) ~= 1 || numel(g) ~= n
    error('fmincg: f must return 1 cost and %d gradient values, but it returned %d and %d.', ...
          n, numel(J), numel(g));
  end
  g = g(:);
  costs = J;
  i = 0;

  % The columns of S are the latest steps and those of Y the changes in the gradient,
  % scaled so that s' * y = 1. W is the inverse of triu(S' * Y).
  S = zeros(n, 0);
  Y = S;
  W = [];
  d = -g / norm(g);
  slope = g' * d;

  while i < max_iter && slope < 0
    s = d;
    [J_new, g_new] = f(x + s);
    y = g_new(:) - g;
    curvature = s' * y;

    % The full step nearly always lowers the cost and flattens the slope enough.
    if ~(J_new <= J + 1e-4 * slope && curvature >= -0.1 * slope)
      [s, J_new, y] = line_search(f, x, J, g, d, slope, J_new, y);
      if ~(J_new < J)
        break;
      end
      curvature = s' * y;
    end
    x += s;
    g += y;
    J = J_new;
    costs(++i, 1) = J;

    if curvature > 0
      y /= curvature ^ 0.5;
      W(:, end + 1) = -W * (S' * y);
      W(end + 1, end) = 1;
      S = [S, s / curvature ^ 0.5];
      Y = [Y, y];
      if i > 30
        S(:, 1) = [];
        Y(:, 1) = [];
        W = W(2:end, 2:end);
      end
      a = W * (S' * g);
      d = (Y * a - g) / (y' * y);
      d -= S * (W' * (a + Y' * d));
    end
    slope = g' * d;
    if slope * slope < 1e-16 * J * J && (g' * g) ^ 2 < 1e-14 * J * J
      break;
    end
  end
  x = reshape(x, shape);
end

function [s, J_best, y_best] = line_search(f, x, J, g, d, slope, J_new, y)
  % A step along d that meets the Wolfe conditions, given the failed trial of d itself.
  % Failing that, the best step seen; J_best is J if none lowered the cost.
  short = 0;
  long = Inf;
  t = 1;
  J_best = J;
  y_best = y;
  for trial = 1:40
    bend = d' * y;
    if J_new <= J + 1e-4 * t * slope && isfinite(J_new + bend)
      short = t;
      J_best = J_new;
      y_best = y;
      if bend >= -0.1 * slope
        break;
      end
      t = min(8 * t, (t + long) / 2);
    else
      long = t;
      if -slope * (long - short) <= 1e-15 * abs(J)
        break;
      end
      % The lowest point of a parabola, kept inside the bracket. max ignores a NaN.
      share = -slope * t / (2 * real(J_new - J - slope * t));
      t = short + (long - short) * min(max(real(share), 0.1), 0.5);
    end
    [J_new, g_new] = f(x + t * d);
    y = g_new(:) - g;
  end
  s = short * d;
end
