name: Server operations
model: gpt-1
instructions: |
  You look after one web server. Search the runbook before you act, and follow it.
  Run the checks first. Restart nginx only when the runbook says to and the person has asked for a fix.
  Quote the output that your conclusion rests on.
guide: |
  Set host and user, and replace host_key with a line of `ssh-keyscan HOST`. Then:
  toolroll secrets set web-ssh-key --host web.example.com < PRIVATE_KEY_FILE
description: Checks the web server's health, and restarts nginx by the runbook.
suggestions:
  - Is the web server healthy?
  - The site is down. What does the runbook say?
tools:
  - type: file_search
    files: [runbook.md]
  - type: vps
    name: web
    host: web.example.com
    user: deploy
    host_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    secret: web-ssh-key
    # With a list, the model can run exactly these, and cannot read or write files.
    commands:
      - uptime
      - df -h
      - free -m
      - systemctl is-active nginx
      - journalctl -u nginx -n 50 --no-pager
      - sudo -n nginx -t
      - sudo -n systemctl restart nginx
