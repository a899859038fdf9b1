package live

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/output/summary"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/rpc/trust"
)

// A Local serves the page of one tandem run and the files of its job, and nothing else, on loopback.
// A nil Local does nothing.
type Local struct {
	// URL is where the page is. It holds the token that opens it.
	URL     string
	server  *http.Server
	folder  string
	release string
	// drafter is nil while the data is being prepared, last until the job has ended, and outputs until
	// its results are in the folder.
	drafter  atomic.Pointer[drafter]
	last     atomic.Pointer[state]
	outputs  atomic.Pointer[[]string]
	audience audience
}

// A localState is what the page knows of a job's folder, and still shows once the command has ended.
type localState struct {
	Folder string `json:"folder"`
	Report string `json:"report"`
	// Resume is the command that continues the job.
	Resume string   `json:"resume"`
	Files  []string `json:"files,omitempty"`
}

// Listen starts to serve at a host:port, for the job in a folder. Release is that of this program.
func Listen(address, folder, release string) (*Local, error) {
	if !trust.Loopback(address) {
		return nil, fmt.Errorf("%q is no loopback address, and the page is not encrypted: "+
			"give one such as 127.0.0.1:8080, and reach it from elsewhere with ssh -L", address)
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: give another port, or no address for a free one", err)
	}
	token := rand.Text()
	l := &Local{URL: "http://" + listener.Addr().String() + "/" + token + "/", folder: folder, release: release}
	routes := newRoutes(l.read, l.open)
	routes.Handle("GET /live/presence", &l.audience)
	page := behindToken(token, secured(routes))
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
	s.Local = &localState{
		Folder: l.folder, Report: filepath.Join(l.folder, jobdir.ReportFile), Resume: jobdir.ResumeCommand(l.folder),
	}
	if outputs := l.outputs.Load(); outputs != nil {
		s.Local.Files = *outputs
	}
	return s, err
}

func (l *Local) look(ctx context.Context) (state, error) {
	if last := l.last.Load(); last != nil {
		return *last, nil
	}
	if d := l.drafter.Load(); d != nil {
		return d.read(ctx, "")
	}
	return state{}, nil
}

// open takes a file from the folder once the results are there. Until then it draws a report of the job so far.
func (l *Local) open(ctx context.Context, id, name, _ string) (io.Reader, error) {
	outputs, d := l.outputs.Load(), l.drafter.Load()
	switch {
	case outputs != nil && slices.Contains(*outputs, name):
		l.audience.opensFile()
		return os.OpenInRoot(l.folder, name)
	case outputs == nil && d != nil:
		return d.open(ctx, id, name, "")
	}
	return nil, fs.ErrNotExist
}

// Show has the page follow the job of a coordinator. Call ended before that coordinator stops.
func (l *Local) Show(ctx context.Context, c *client.Client) (ended func()) {
	if l == nil {
		return func() {}
	}
	inFolder := func(_, _ string) summary.Place { return summary.Place{Folder: l.folder} }
	d := newDrafter(newReader(c), l.release, inFolder)
	l.drafter.Store(&d)
	return func() {
		// Failing this, the page says that the command has stopped.
		if s, err := d.read(ctx, ""); err == nil && s.Shown != nil && s.Shown.State != job.Running {
			l.last.Store(&s)
		}
	}
}

// Deliver has the page lead to the results in the folder.
func (l *Local) Deliver() {
	if l == nil {
		return
	}
	if outputs, err := jobdir.Outputs(os.DirFS(l.folder)); err == nil { // or else the page only names the folder
		l.outputs.Store(&outputs)
	}
}

// Close stops serving. If the results have been delivered and somebody has the page open, it first says so on
// out and waits until they have left, or have opened no file for a while, or ctx ends.
func (l *Local) Close(ctx context.Context, out io.Writer) {
	if l == nil {
		return
	}
	if l.outputs.Load() != nil && l.audience.present() {
		_, _ = fmt.Fprintf(out, "The job has ended. Its live page is open, so this command serves the report for "+
			"another %.0f minutes. Ctrl-C ends it now.\n", stay.Minutes()) // the results are safe without it
		l.audience.await(ctx, stay)
	}
	l.server.Close()
}
