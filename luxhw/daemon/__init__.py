"""Start-up, the loop that runs the boards, systemd and the hotspot."""
