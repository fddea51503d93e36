apiVersion: 1
providers:
  - name: Waygate
    type: file
    options: { path: /etc/grafana/provisioning/dashboards }
