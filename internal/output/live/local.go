package live

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/rpc/trust"
)

// lookEvery is the longest time between two looks of an open page.
const lookEvery = 2 * time.Second

// A Local serves the page of one tandem run, and nothing else, on loopback.
// A nil Local does nothing.
type Local struct {
	// URL is where the page is. It holds the token that opens it.
	URL    string
	server *http.Server
	// reader is nil while the data is being prepared, and last until the job has ended.
	reader atomic.Pointer[reader]
	last   atomic.Pointer[state]
	// looked is when the page last asked, in Unix milliseconds, or 0 once it has seen the end.
	looked atomic.Int64
}

// Listen starts to serve at a host:port.
func Listen(address string) (*Local, error) {
	if !trust.Loopback(address) {
		return nil, fmt.Errorf("%q is no loopback address, and the page is not encrypted: "+
			"give one such as 127.0.0.1:8080, and reach it from elsewhere with ssh -L", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: give another port, or no address for a free one", err)
	}
	token := rand.Text()
	l := &Local{URL: "http://" + listener.Addr().String() + "/" + token + "/"}
	page := behindToken(token, newHandler(l.read))
	guarded := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := trust.CheckLoopbackHost(r); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		page.ServeHTTP(w, r)
	})
	l.server = &http.Server{ReadHeaderTimeout: readTimeout, Handler: guarded}
	go func() { _ = l.server.Serve(listener) }() // the job does not depend on its page
	return l, nil
}

// behindToken serves a page under /TOKEN/, since the machine's other users can reach loopback too.
// A cookie would not do: a browser sends it to every port of the host, whoever listens there.
func behindToken(token string, page http.Handler) http.Handler {
	page = http.StripPrefix("/"+token, page)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Referrer-Policy", "no-referrer")
		given, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		switch {
		case subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			http.Error(w, "open the whole address that tandem printed, with its token", http.StatusForbidden)
		case r.URL.Path == "/"+token:
			http.Redirect(w, r, r.URL.Path+"/", http.StatusFound)
		default:
			page.ServeHTTP(w, r)
		}
	})
}

func (l *Local) read(ctx context.Context, _ string) (state, error) {
	s, err := l.look(ctx)
	if s.ended() {
		l.looked.Store(0)
	} else {
		l.looked.Store(time.Now().UnixMilli())
	}
	return s, err
}

// look returns the state, and keeps the one in which the job has ended.
func (l *Local) look(ctx context.Context) (s state, err error) {
	if last := l.last.Load(); last != nil {
		return *last, nil
	}
	if r := l.reader.Load(); r != nil {
		s, err = r.read(ctx, "")
	}
	s.Local = true
	if s.ended() {
		l.last.Store(&s)
	}
	return s, err
}

func (s state) ended() bool { return s.Shown != nil && s.Shown.State != job.Running }

// Show has the page follow the job of a coordinator. Call ended before that coordinator stops.
func (l *Local) Show(ctx context.Context, c *client.Client) (ended func()) {
	if l == nil {
		return func() {}
	}
	l.reader.Store(newReader(c))
	return func() { _, _ = l.look(ctx) } // failing that, the page says that it has lost the job
}

// Close stops serving. If the page is open, it first gets a moment to fetch the job's end.
func (l *Local) Close() {
	if l == nil {
		return
	}
	for l.last.Load() != nil && time.Since(time.UnixMilli(l.looked.Load())) < lookEvery {
		time.Sleep(lookEvery / 100)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookEvery/10)
	defer cancel()
	if l.server.Shutdown(ctx) != nil { // a browser opens connections that it never uses
		l.server.Close()
	}
}
