package coordinator

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"connectrpc.com/connect"

	"github.com/tandem-fs/tandem/internal/output/live"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/trust"
)

// researcher is the role that a token proves.
const researcher trust.Role = "researcher"

// A guard decides who may make which call. Without an identity it lets in its own user, but no other site's web page.
type guard struct {
	identity *trust.Identity
	tokens   trust.Tokens
	// anyHost is set where an operator has opened an address other than loopback to all.
	anyHost bool
	// anyUser is set where an operator has done without credentials on purpose.
	anyUser bool
}

func newGuard(certs, tokens string) (g guard, err error) {
	if certs == "" && tokens != "" {
		return g, errors.New("tokens travel only over TLS: give --certs too")
	}
	if certs != "" {
		g.identity, err = trust.LoadAs(trust.Coordinator, certs)
	}
	if err == nil && tokens != "" {
		g.tokens, err = trust.LoadTokens(tokens)
	}
	return g, err
}

func (g guard) serverTLS() *tls.Config {
	if g.identity == nil {
		return nil
	}
	return g.identity.ServerConfig()
}

// rolesFor returns who may call a procedure. One that is not listed is for coordinators.
func rolesFor(procedure string) []trust.Role {
	switch {
	case strings.HasPrefix(procedure, "/"+api.WorkServiceName+"/"):
		return []trust.Role{trust.Worker}
	case strings.HasPrefix(procedure, "/"+api.JobServiceName+"/"), procedure == api.ClusterServiceGetClusterProcedure,
		live.Serves(procedure):
		return []trust.Role{researcher, trust.Coordinator}
	}
	return []trust.Role{trust.Coordinator}
}

// admit returns why a request is refused, or nil.
func (g guard) admit(r *http.Request) error {
	if g.identity == nil {
		return g.admitWithoutCredentials(r)
	}
	allowed, role := rolesFor(r.URL.Path), trust.PeerRole(r.TLS)
	if slices.Contains(allowed, role) {
		return nil
	}
	if g.hasToken(r) {
		role = researcher
	}
	need := fmt.Sprintf("a %s's certificate", allowed[0])
	if allowed[0] == researcher {
		need = "one of the coordinator's tokens"
	}
	switch {
	case role == "":
		return connect.NewError(connect.CodeUnauthenticated, fmt.Errorf("this call needs %s", need))
	case !slices.Contains(allowed, role):
		return connect.NewError(connect.CodePermissionDenied,
			fmt.Errorf("a %s may not make this call: it needs %s", role, need))
	}
	return nil
}

// admitWithoutCredentials keeps out the web pages in a user's browser, which can reach loopback too.
func (g guard) admitWithoutCredentials(r *http.Request) error {
	var err error
	if !g.anyHost {
		err = trust.CheckLoopbackHost(r)
	}
	if err == nil && !g.anyUser {
		err = checkUser(r)
	}
	if r.Header.Get("Origin") != "" && !live.Serves(r.URL.Path) { // the page checks origins itself
		err = errors.New("a coordinator without credentials takes no calls from a browser")
	}
	if err != nil {
		return connect.NewError(connect.CodePermissionDenied, err)
	}
	return nil
}

// hasToken takes what was typed into a browser's prompt only for the page, which changes nothing:
// a browser repeats it by itself, even in requests that another site has made.
func (g guard) hasToken(r *http.Request) bool {
	if user, password, ok := r.BasicAuth(); ok {
		return live.Serves(r.URL.Path) && (g.tokens.Admits(password) || g.tokens.Admits(user))
	}
	token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	return ok && g.tokens.Admits(token)
}
