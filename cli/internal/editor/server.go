// Package editor serves the browser editor. The page owns the draft, which is a list of edits for each file.
// Every request brings all of it, and the server applies it to the files as they are on disk.
package editor

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/typejig/typejig/engine/project"
)

const maxRequestBytes = 8 << 20

//go:embed static
var static embed.FS

// Server is the editor of one project.
type Server struct {
	listener net.Listener
	token    string

	mu        sync.Mutex
	workspace workspace
}

// New returns an editor of the project file that the options name. The listener must be on loopback.
func New(listener net.Listener, options project.Options) *Server {
	return &Server{listener: listener, token: rand.Text(), workspace: workspace{options: options, path: options.Path}}
}

// URL opens the editor.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/?token=" + s.token }

// Serve runs until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	files, _ := fs.Sub(static, "static") // the name is valid
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	for name, act := range map[string]action{"preview": preview, "save": save, "publish": publish} {
		routes.HandleFunc("POST /api/"+name, func(w http.ResponseWriter, r *http.Request) { s.answer(ctx, w, r, act) })
	}
	server := &http.Server{Handler: s.guard(routes), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	err := server.Serve(s.listener)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.workspace.close()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// guard lets through only the page's own requests. Its script and styles hold nothing of the project,
// so they need no token.
func (s *Server) guard(next http.Handler) http.Handler {
	_, port, _ := net.SplitHostPort(s.listener.Addr().String())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy",
			"default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		isScriptOrStyle := strings.HasSuffix(r.URL.Path, ".js") || strings.HasSuffix(r.URL.Path, ".css")
		isAsset := r.Method == http.MethodGet && isScriptOrStyle
		switch origin := r.Header.Get("Origin"); {
		case r.Host != "127.0.0.1:"+port && r.Host != "localhost:"+port, origin != "" && origin != "http://"+r.Host:
			http.Error(w, "This editor answers only its own page.", http.StatusForbidden)
		case !isAsset && subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) != 1:
			http.Error(w, "Open the URL that typejig ui printed, with its token.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (s *Server) answer(ctx context.Context, w http.ResponseWriter, r *http.Request, act action) {
	var req request
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&req); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	page, err := act(ctx, &s.workspace, req)
	if err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(page) // the page has gone
}
