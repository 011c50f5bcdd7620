import type { Place, Proposal, Site } from "../rules/types.js";

// Each field is listed, since a spread is several times slower and would give sites different hidden classes in V8.

/** A value that no rule has rewritten yet. */
export function siteAt(place: Place, at: Pick<Site, "value" | "shape" | "path" | "optional">): Site {
  const { name, isPath, depth, holder, holderShape } = place;
  const { value, shape, path, optional } = at;
  return {
    name,
    isPath,
    depth,
    holder,
    holderShape,
    value,
    shape,
    whole: shape,
    path,
    optional,
    rewrites: 0,
    wrapped: undefined,
  };
}

/** The same site with a rule's reading for its value. */
export function siteAfter(site: Site, { value, wraps }: Proposal): Site {
  const { name, isPath, depth, holder, holderShape, shape, whole, path, optional } = site;
  const [rewrites, wrapped] = [site.rewrites + 1, wraps ? "list" : site.wrapped] as const;
  return { name, isPath, depth, holder, holderShape, value, shape, whole, path, optional, rewrites, wrapped };
}
