"""Where audio is: in folders, manifests and wav.scp."""
