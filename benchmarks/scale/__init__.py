"""Every command on small and large generated inputs. Each module has `run(bench)`."""
