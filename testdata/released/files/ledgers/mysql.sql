CREATE TABLE `_typejig_loads` (
  `table_name` varbinary(256) NOT NULL,
  `export_id` varbinary(64) NOT NULL,
  `loaded_at` datetime DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (`table_name`,`export_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci;
INSERT INTO `_typejig_loads` VALUES (_binary 'orders',_binary 'MAJFBNXVMSTDEGZ5JQUMNRU33T','2026-12-26 10:43:26'),(_binary 'vat_rates',_binary '3AEHQ7ETQLQDT3JBTMPGDYPH46','2026-12-26 10:43:26');
CREATE TABLE `orders` (
  `id` bigint NOT NULL,
  `reference` char(36) DEFAULT NULL,
  `placed_at` datetime(6) DEFAULT NULL,
  `total` decimal(12,2) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
INSERT INTO `orders` VALUES (1,'0b6f3c1e-8a54-4c0e-9d3b-5f1a7e2c9b10','2024-07-01 08:30:00.000000',1204.50),(2,NULL,'2024-01-05 17:05:00.000000',0.10);
CREATE TABLE `vat_rates` (
  `code` longtext,
  `rate` decimal(18,2) DEFAULT NULL,
  `since` date DEFAULT NULL,
  `note` longtext
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_0900_ai_ci;
INSERT INTO `vat_rates` VALUES ('007',0.23,'2024-01-01','é, \"full\"'),('010',NULL,'2024-02-29','');
