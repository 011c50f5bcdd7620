# Each gateway has its own counters, so each is scraped at its own port and not through nginx.
scrape_configs:
  - job_name: toolmend
    # What a gateway counts after its last scrape reaches only the store, so keep this short.
    scrape_interval: 5s
    metrics_path: /toolmend/metrics
    static_configs:
      - targets: ["127.0.0.1:4141", "127.0.0.1:4142"]
