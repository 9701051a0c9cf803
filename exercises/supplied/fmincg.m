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
  % The method is BFGS with a Wolfe line search, in its limited-memory form above 20
  % unknowns. Octave is slow per statement and per call, so the loop has few of either.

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

  % A few unknowns keep the whole inverse Hessian, H. Many keep it implicitly: the columns
  % of S are the last 30 steps, those of Y the changes in the gradient, scaled so that
  % s' * y = 1, and W is the inverse of triu(S' * Y).
  few = n <= 20;
  if ~few
    S = Y = zeros(n, 0);
    W = [];
  end
  fresh = true;
  s = -g / norm(g);
  slope = g' * s;

  while i < max_iter && slope < 0
    [J_new, g_new] = f(x + s);
    y = g_new(:) - g;
    curvature = s' * y;
    % The full step nearly always lowers the cost and flattens the slope enough.
    if ~(J_new <= J + 1e-4 * slope && curvature >= -0.1 * slope && isfinite(J_new + curvature))
      [s, J_new, g_new] = line_search(f, x, J, s, slope, J_new, g_new);
      if ~(J_new < J)
        break;
      end
      y = g_new(:) - g;
      curvature = s' * y;
    end
    x += s;
    g = g_new(:);
    costs(++i, 1) = J = J_new;

    if curvature <= 0
      % The cost bends downwards here, which BFGS cannot model.
      s = -g * (norm(s) / norm(g));
    elseif few
      if fresh
        H = eye(n) * (curvature / (y' * y));
        fresh = false;
      end
      u = H * y;
      ratio = (y' * u) / curvature;
      if ratio < 1
        % BFGS is slow to correct an H that is too small, so scale it up first.
        H /= ratio;
        u = (s - u / ratio) * (s' / curvature);
      else
        u = ((1 + ratio) / 2 * s - u) * (s' / curvature);
      end
      H += u + u';
      s = H * -g;
    else
      y /= curvature ^ 0.5;
      W = [W, -W * (S' * y); zeros(1, columns(S)), 1];
      S = [S, s / curvature ^ 0.5];
      Y = [Y, y];
      if columns(S) > 30
        S(:, 1) = [];
        Y(:, 1) = [];
        W = W(2:end, 2:end);
      end
      u = W * (S' * g);
      s = (Y * u - g) / (y' * y);
      s -= S * (W' * (u + Y' * s));
    end

    % -slope is about twice the fall in cost that is left. On badly scaled features it can
    % be far too low, so the gradient must be small as well.
    slope = g' * s;
    if slope ^ 2 < 1e-16 * J ^ 2 && g' * g < 1e-7 * abs(J)
      break;
    end
  end
  x = reshape(x, shape);
end

function [s, J_best, g_best] = line_search(f, x, J, d, slope, J_new, g_new)
  % A step t * d that meets the Wolfe conditions, given the trial of t = 1 that did not.
  % Failing that, the longest step that lowered the cost enough; J_best is J if none did.
  short = 0;
  long = Inf;
  t = 1;
  J_best = J;
  g_best = [];
  for trial = 1:40
    slope_new = d' * g_new(:);
    if J_new <= J + 1e-4 * t * slope && isfinite(J_new + slope_new)
      short = t;
      J_best = J_new;
      g_best = g_new;
      if slope_new >= 0.9 * slope
        break;
      end
      t = min(8 * t, (t + long) / 2);
    else
      long = t;
      if -slope * (long - short) <= 1e-15 * abs(J)
        break;
      end
      % Aim for the lowest point of a parabola, but stay in the bracket. max ignores a NaN.
      share = real(-slope * t / (2 * (J_new - J - slope * t)));
      t = short + (long - short) * min(max(share, 0.1), 0.5);
    end
    [J_new, g_new] = f(x + t * d);
  end
  s = short * d;
end
