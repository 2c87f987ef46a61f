"""What training and evaluation report: tables and pictures, the model card, and the HTML page."""
