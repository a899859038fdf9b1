//go:build full

package upgrade

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// A gate is a proxy between a release's worker and its coordinator. It stops each job at a chosen point,
// however fast the machine is: it passes the reports on a job's first asks, and one report on the next.
// That leaves the next ask partly done, so the coordinator writes a checkpoint.
type gate struct {
	address string

	mutex sync.Mutex
	jobs  map[string]*passage
}

// A passage is how far one job may go, and has gone.
type passage struct {
	allowed int
	asks    []string
}

// ticket finds the job and the ask in a report, whose payload is JSON inside protobuf.
var ticket = regexp.MustCompile(`"job":"([^"]+)".*?"board":"([^"]+)"`)

func openGate(t *testing.T, coordinator string) *gate {
	g := &gate{jobs: map[string]*passage{}}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: coordinator})
	proxy.ErrorLog = log.New(io.Discard, "", 0) // both ends get killed
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/Report") || g.await(r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Config.HTTP2 = &http.HTTP2Config{MaxConcurrentStreams: 2 * gatedThreads}
	server.Start()
	t.Cleanup(server.Close)
	g.address = server.Listener.Addr().String()
	return g
}

// allow lets a job have so many asks answered, in all.
func (g *gate) allow(id string, asks int) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.jobs[id] == nil {
		g.jobs[id] = new(passage)
	}
	g.jobs[id].allowed = asks
}

// await holds a report until it may pass, and returns false if the worker gives up first.
func (g *gate) await(r *http.Request) bool {
	body, err := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	match := ticket.FindSubmatch(body)
	if err != nil || match == nil {
		return false
	}
	for !g.admit(string(match[1]), string(match[2])) {
		select {
		case <-r.Context().Done():
			return false
		case <-time.After(100 * time.Millisecond):
		}
	}
	return true
}

func (g *gate) admit(id, ask string) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	p := g.jobs[id]
	if position := slices.Index(p.asks, ask); position >= 0 {
		return position < p.allowed
	}
	if len(p.asks) > p.allowed {
		return false
	}
	p.asks = append(p.asks, ask)
	return true
}
