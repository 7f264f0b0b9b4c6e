package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/pkg/graph"
)

const secretVariable = "GRAPHSPACE_SECRET"

// secretFlag names a file, since other users can read a process's arguments.
type secretFlag struct{ path string }

func addSecretFlag(cmd *cobra.Command) *secretFlag {
	s := new(secretFlag)
	cmd.Flags().StringVar(&s.path, "secret-file", "", "the `FILE` with the cluster's secret (default: the text in $"+secretVariable+")")
	return s
}

// load returns nil if there is no secret.
func (s *secretFlag) load() (*cluster.Secret, error) {
	// An empty variable is an error, or a script that failed to read the secret would run without one.
	source := secretVariable
	text, given := os.LookupEnv(source)
	if s.path != "" {
		data, err := os.ReadFile(s.path)
		if err != nil {
			return nil, graph.Invalidf("cannot read the secret: %w", err)
		}
		source, text = s.path, string(data)
	} else if !given {
		return nil, nil
	}
	secret, err := cluster.ParseSecret(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return secret, nil
}

func newSecretCommand() *cobra.Command {
	return group("secret", "Make a cluster's secret, or export it for other languages", newSecretNewCommand(), newSecretExportCommand())
}

func newSecretNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new -o FILE",
		Short: "Write a fresh secret to a file that only you can read",
		Long: `Write a fresh secret to a file that only you can read. Whoever has it can join
the cluster and call its API. It never replaces a file.`,
		Args: flagsOnly,
	}
	path := cmd.Flags().StringP("output", "o", "", "the `FILE` to write")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = func(*cobra.Command, []string) error { return writePrivate(*path, []byte(cluster.NewSecretText()+"\n")) }
	return cmd
}

func newSecretExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export -o DIR",
		Short: "Write TLS files for clients in other languages",
		Long: `Write ca.pem, client.pem and client-key.pem, with which any gRPC client can call
the API for as long as the secret is in use. The server's name is "` + cluster.ServerName + `".`,
		Args: flagsOnly,
	}
	source, dir := addSecretFlag(cmd), cmd.Flags().StringP("output", "o", "", "the `DIR` to write them in")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	cmd.RunE = func(*cobra.Command, []string) error {
		secret, err := source.load()
		if err != nil {
			return err
		} else if secret == nil {
			return graph.Invalidf("there is no secret to export; give --secret-file FILE, or set %s", secretVariable)
		}
		authority, certificate, key, err := secret.Export()
		if err == nil {
			err = os.MkdirAll(*dir, 0o700)
		}
		for _, file := range []struct {
			name string
			data []byte
		}{{"client-key.pem", key}, {"client.pem", certificate}, {"ca.pem", authority}} {
			if err == nil {
				err = writePrivate(filepath.Join(*dir, file.name), file.data)
			}
		}
		return err
	}
	return cmd
}

// writePrivate makes a new file, since an old one may be in use or readable by others.
func writePrivate(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return graph.Invalidf("%s exists; delete it first, or choose another name", path)
	} else if err != nil {
		return graph.Invalidf("%w", err)
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path) // the first error is the one to report
	}
	return err
}
