teams/kiosk/deep/README.md: null
