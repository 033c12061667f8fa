package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// A Server holds the settings of one JupyterLab.
type Server struct {
	Dir     string // the folder it shows
	IP      string
	Port    int    // from FreePort
	Open    string // a notebook under Dir to start with, or ""
	Preset  string
	Browser bool
	Log     io.Writer        // Jupyter's warnings
	Ready   func(url string) // called once it listens
}

// FreePort returns port if nothing listens there, or for 0 the first free one from Jupyter's usual 8888.
func FreePort(ctx context.Context, ip string, port int) (int, error) {
	first, last := port, port
	if port == 0 {
		first, last = 8888, 8987
	}
	var err error
	for port = first; port <= last; port++ {
		var listener net.Listener
		listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(ip, strconv.Itoa(port)))
		if err == nil {
			return port, listener.Close()
		}
	}
	return 0, fmt.Errorf("%w; choose another --port or --ip, or leave them out", err)
}

// defaults are JupyterLab's settings, by file. They keep it off the network, wrap long lines of
// code, and draw a whole notebook at once, so that pictures do not make the page jump as it scrolls.
var defaults = map[string]string{
	"page_config.json": `{"buildAvailable": false, "buildCheck": false}`,
	"default_setting_overrides.json": `{
 "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": false},
 "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none", "codeCellConfig": {"lineWrap": true}}
}`,
}

// exporters takes the formats that need pandoc, LaTeX or a second browser off the export menu, where they would
// only give an error page. The browser's own Print makes a PDF.
const exporters = `{
 "LatexExporter": {"enabled": false}, "WebPDFExporter": {"enabled": false}, "QtExporter": {"enabled": false},
 "ASCIIDocExporter": {"enabled": false}, "RSTExporter": {"enabled": false}
}`

// Serve runs JupyterLab until ctx ends or the user shuts it down.
func (k Kernel) Serve(ctx context.Context, s Server) error {
	for name, text := range defaults {
		if err := update(filepath.Join(k.configDir(), "labconfig", name), []byte(text)); err != nil {
			return err
		}
	}
	if err := update(filepath.Join(k.configDir(), "jupyter_server_config.json"), []byte(exporters)); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The token travels in the environment, since other users can read a command line.
	token := cmp.Or(os.Getenv("JUPYTER_TOKEN"), rand.Text())
	cmd := k.Python(ctx, s.arguments()...)
	cmd.Env = append(cmd.Env, "JUPYTER_TOKEN="+token, "BOLTZLAB_PRESET="+s.Preset, "BOLTZLAB_OUT=")
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Dir, s.Log, s.Log
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting JupyterLab: %w; try `boltzlab doctor`", err)
	}
	go s.announce(ctx, token)
	if err := cmd.Wait(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("JupyterLab stopped: %w; try `boltzlab doctor`", err)
	}
	return nil
}

func (s Server) arguments() []string {
	return []string{
		"-m", "jupyterlab",
		"--ServerApp.ip=" + s.IP,
		"--ServerApp.port=" + strconv.Itoa(s.Port),
		"--ServerApp.port_retries=0",
		"--ServerApp.root_dir=.",
		"--ServerApp.allow_root=True",
		"--ServerApp.log_level=ERROR",
		"--LabApp.log_level=ERROR",
		"--LabApp.open_browser=" + strconv.FormatBool(s.Browser),
		"--LabApp.default_url=" + s.page(),
		"--LabApp.extension_manager=readonly",
		"--MappingKernelManager.default_kernel_name=" + KernelName,
		"--KernelSpecManager.allowed_kernelspecs=" + KernelName,
	}
}

func (s Server) page() string {
	if s.Open == "" {
		return "/lab"
	}
	return "/lab/tree/" + s.Open
}

// announce waits until the server accepts connections.
func (s Server) announce(ctx context.Context, token string) {
	host := s.IP
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	address := url.URL{
		Scheme:   "http",
		Host:     net.JoinHostPort(host, strconv.Itoa(s.Port)),
		Path:     s.page(),
		RawQuery: url.Values{"token": {token}}.Encode(),
	}
	for ctx.Err() == nil {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address.Host); err == nil {
			_ = conn.Close() // it carried nothing
			s.Ready(address.String())
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}
