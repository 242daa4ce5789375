groups:
  - name: drift
    rules:
      # It needs no labels. Few rows have a high PSI by chance: about 9 / rows.
      - alert: ScoresHaveDrifted
        expr: cutline_drift_psi > 0.25 and cutline_rows >= 500
        for: 30m
        annotations:
          summary: The scores of {{ $labels.job }} have a PSI of {{ printf "%.2f" $value }}.

      # Regret is NaN until some labels have come, and NaN is above no bound.
      - alert: ThresholdIsStale
        expr: >-
          cutline_drift_regret / cutline_drift_cost > 0.2
          and cutline_rows - cutline_rows_unlabelled >= 500
        for: 30m
        annotations:
          summary: A new threshold would save {{ $labels.job }} {{ humanizePercentage $value }} of its cost.
