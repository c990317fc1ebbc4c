package policies

import (
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// mostCachedCalls bounds the results of functions on objects and arrays that are kept for one policy.
const mostCachedCalls = 2000

// boundedCache is OPA's cache of rules and function calls. Unbounded, it would keep
// every part of every message, which costs time and memory once there are thousands of findings.
type boundedCache struct {
	topdown.VirtualCache
	calls int
}

func (c *boundedCache) Put(key ast.Ref, value *ast.Term) {
	if slices.ContainsFunc(key, func(part *ast.Term) bool { return !ast.IsScalar(part.Value) && part != key[0] }) {
		if c.calls++; c.calls > mostCachedCalls {
			return
		}
	}
	c.VirtualCache.Put(key, value)
}
